// Materials and filters on their way in and out of the API.
#pragma once

#include "physics/shapes/surface.h"

#include <cairn/shape.h>

// What is wrong with the material, in words that name the field, with its status; null if nothing is.
const char *material_error(const cairn_material *material, cairn_status *status);

Material material_from_api(const cairn_material *material);
cairn_material material_to_api(const Material *material);
Filter filter_from_api(const cairn_filter *filter);
cairn_filter filter_to_api(const Filter *filter);
