// Jolt's side: its wheeled vehicle, which it updates within its step, with the figures of Cairn's default car.
#include "bench/vehicles/race.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>
#include <Jolt/RegisterTypes.h>

using namespace JPH;

namespace
{

enum Layer : uint8 { STILL, MOVING, LAYER_COUNT };

constexpr float steering_lock = 1; // rad

Vec3 to_vector(cairn_vec3 v)
{
    return {v.x, v.y, v.z};
}

Ref<WheelSettings> wheel_settings(cairn_vec3 mount)
{
    const cairn_wheel like = cairn_wheel_defaults({}, mount);
    auto *wheel = new WheelSettingsWV;
    wheel->mPosition = to_vector(mount);
    wheel->mRadius = car::radius;
    wheel->mWidth = car::width;
    wheel->mSuspensionMinLength = 0;
    wheel->mSuspensionMaxLength = like.rest_length;
    wheel->mSuspensionSpring = SpringSettings(ESpringMode::StiffnessAndDamping, like.stiffness, like.damping);
    wheel->mInertia = like.inertia;
    wheel->mAngularDamping = 0;
    wheel->mMaxSteerAngle = mount.z > 0 ? steering_lock : 0;
    return wheel;
}

VehicleConstraintSettings vehicle_settings()
{
    const cairn_vehicle like = cairn_vehicle_defaults({});
    auto *controller = new WheeledVehicleControllerSettings;
    controller->mEngine.mMaxTorque = like.engine.points[2].torque;
    controller->mEngine.mMinRPM = like.engine.idle_rpm;
    controller->mEngine.mMaxRPM = like.engine.max_rpm;
    controller->mEngine.mInertia = like.engine.inertia;
    controller->mTransmission.mGearRatios.assign(like.gearbox.ratios, like.gearbox.ratios + like.gearbox.gear_count);
    controller->mTransmission.mShiftUpRPM = like.gearbox.shift_up_rpm;
    controller->mTransmission.mShiftDownRPM = like.gearbox.shift_down_rpm;
    controller->mTransmission.mSwitchTime = like.gearbox.shift_time;
    controller->mDifferentials.resize(1);
    controller->mDifferentials[0].mLeftWheel = 2;
    controller->mDifferentials[0].mRightWheel = 3;
    controller->mDifferentials[0].mDifferentialRatio = like.gearbox.final_drive;
    VehicleConstraintSettings settings;
    settings.mController = controller;
    for (const cairn_vec3 &mount : car::mounts)
        settings.mWheels.push_back(wheel_settings(mount));
    settings.mAntiRollBars.resize(2);
    for (int axle = 0; axle < 2; axle++) {
        VehicleAntiRollBar &bar = settings.mAntiRollBars[size_t(axle)];
        bar.mLeftWheel = 2 * axle;
        bar.mRightWheel = 2 * axle + 1;
        bar.mStiffness = car::bar_stiffness;
    }
    return settings;
}

Ref<Shape> mesh_of(const Course &course)
{
    TriangleList triangles;
    for (size_t i = 0; i < course.indices.size(); i += 3)
        triangles.emplace_back(to_vector(course.vertices[course.indices[i]]),
                               to_vector(course.vertices[course.indices[i + 1]]),
                               to_vector(course.vertices[course.indices[i + 2]]));
    return MeshShapeSettings(triangles).Create().Get();
}

class JoltRace : public Race
{
public:
    JoltRace(const Course &course, uint32_t threads, const VehicleCollisionTester *tester)
        : pool(cMaxPhysicsJobs, cMaxPhysicsBarriers, int(threads) - 1)
    {
        const auto bodies = uint(course.starts.size() + 1);
        trees.MapObjectToBroadPhaseLayer(STILL, BroadPhaseLayer(STILL));
        trees.MapObjectToBroadPhaseLayer(MOVING, BroadPhaseLayer(MOVING));
        system.Init(bodies, 0, 16 * bodies, 16 * bodies, trees, tree_filter, layer_filter);
        BodyCreationSettings ground(mesh_of(course), RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, STILL);
        ground.mFriction = car::ground_friction;
        system.GetBodyInterfaceNoLock().CreateAndAddBody(ground, EActivation::DontActivate);
        const Ref<Shape> hull = new BoxShape(to_vector(car::half_extents));
        const VehicleConstraintSettings settings = vehicle_settings();
        for (const cairn_position &start : course.starts)
            add_car(hull, start, settings)->SetVehicleCollisionTester(tester);
        system.OptimizeBroadPhase();
    }

    void control(uint32_t car, Controls controls) override
    {
        static_cast<WheeledVehicleController *>(cars[car]->GetController())
            ->SetDriverInput(controls.throttle, -controls.steer / steering_lock, 0, 0);
    }

    bool step() override
    {
        return system.Update(step_seconds, 1, &scratch, &pool) == EPhysicsUpdateError::None;
    }

    CarState state(uint32_t car) const override
    {
        const Body *body = cars[car]->GetVehicleBody();
        const Vec3 velocity = body->GetLinearVelocity();
        return {{velocity.GetX(), velocity.GetY(), velocity.GetZ()}, body->GetRotation().RotateAxisY().GetY() > 0.8f};
    }

private:
    VehicleConstraint *add_car(const Shape *hull, cairn_position start, const VehicleConstraintSettings &settings)
    {
        BodyCreationSettings chassis(hull, RVec3(Real(start.x), Real(start.y), Real(start.z)), Quat::sIdentity(),
                                     EMotionType::Dynamic, MOVING);
        chassis.mLinearDamping = chassis.mAngularDamping = 0;
        chassis.mAllowSleeping = false;
        chassis.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        chassis.mMassPropertiesOverride.mMass = car::mass;
        Body *body = system.GetBodyInterfaceNoLock().CreateBody(chassis);
        system.GetBodyInterfaceNoLock().AddBody(body->GetID(), EActivation::Activate);
        auto *vehicle = new VehicleConstraint(*body, settings);
        cars.emplace_back(vehicle);
        system.AddConstraint(vehicle);
        system.AddStepListener(vehicle);
        return vehicle;
    }

    BroadPhaseLayerInterfaceTable trees{LAYER_COUNT, LAYER_COUNT};
    ObjectVsBroadPhaseLayerFilter tree_filter;
    ObjectLayerPairFilter layer_filter;
    TempAllocatorImplWithMallocFallback scratch{32 << 20};
    JobSystemThreadPool pool;
    PhysicsSystem system;
    std::vector<Ref<VehicleConstraint>> cars;
};

void start_jolt()
{
    if (Factory::sInstance)
        return;
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
}

} // namespace

std::unique_ptr<Race> jolt_race(const Course &course, uint32_t threads)
{
    start_jolt();
    return std::make_unique<JoltRace>(course, threads, new VehicleCollisionTesterCastCylinder(MOVING));
}

std::unique_ptr<Race> jolt_race_on_rays(const Course &course, uint32_t threads)
{
    start_jolt();
    return std::make_unique<JoltRace>(course, threads, new VehicleCollisionTesterRay(MOVING));
}
