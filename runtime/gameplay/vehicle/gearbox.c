#include "runtime/gameplay/vehicle/gearbox.h"

#include "physics/base/scalar.h"

#define HEADROOM 0.85f // a lower gear is taken only below this share of `shift_up_rpm`, or the box would hunt

static float ratio_of(const cairn_gearbox *gearbox, int32_t gear)
{
    return gearbox->final_drive * (gear > 0 ? gearbox->ratios[gear - 1] : (float)gear * gearbox->reverse_ratio);
}

float gearbox_ratio(const cairn_gearbox *gearbox)
{
    return ratio_of(gearbox, gearbox->gear);
}

void gearbox_shift(cairn_gearbox *gearbox, float road_rpm, float dt)
{
    gearbox->shifting = max_float(gearbox->shifting - dt, 0);
    if (!gearbox->automatic || gearbox->gear < 1 || gearbox->shifting > 0)
        return;
    int32_t gear = gearbox->gear;
    while (gear < (int32_t)gearbox->gear_count && road_rpm * ratio_of(gearbox, gear) > gearbox->shift_up_rpm)
        gear++;
    while (gear > 1 && road_rpm * ratio_of(gearbox, gear) < gearbox->shift_down_rpm &&
           road_rpm * ratio_of(gearbox, gear - 1) < HEADROOM * gearbox->shift_up_rpm)
        gear--;
    if (gear != gearbox->gear)
        gearbox->shifting = gearbox->shift_time;
    gearbox->gear = gear;
}
