#include "physics/constraints/types.h"

const ConstraintType contact_type = {.name = "contact"};
