// The table of constraint types. Each has a folder in physics/constraints, and one line here, which gives:
//
//   its id, its ConstraintType, the id of its first kernel, its list of kernels, and how many those are.
//
// Contacts come first, and every later type is a kind of joint. Within a colour, kernels run in this order.
#pragma once

#define CONSTRAINT_TABLE(TYPE)                                                                                         \
    TYPE(CONSTRAINT_CONTACT, contact_type, FIRST_CONTACT_KERNEL, contact_kernels, 3)                                   \
    TYPE(CONSTRAINT_SIX_AXIS, six_axis_type, FIRST_SIX_AXIS_KERNEL, six_axis_kernels, 3)                               \
    TYPE(CONSTRAINT_COUPLING, coupling_type, FIRST_COUPLING_KERNEL, coupling_kernels, 1)                               \
    TYPE(CONSTRAINT_PATH, path_type, FIRST_PATH_KERNEL, path_kernels, 1)

#define TYPE_ID(id, type, first_kernel, kernels, count) id,
typedef enum ConstraintTypeId { CONSTRAINT_TABLE(TYPE_ID) CONSTRAINT_TYPES } ConstraintTypeId;
#undef TYPE_ID

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are enumerators
#define KERNEL_IDS(id, type, first_kernel, kernels, count) first_kernel, LAST_OF_##id = first_kernel + (count)-1,
enum { CONSTRAINT_TABLE(KERNEL_IDS) CONSTRAINT_KERNELS, FIRST_JOINT_KERNEL = LAST_OF_CONSTRAINT_CONTACT + 1 };
#undef KERNEL_IDS

_Static_assert(CONSTRAINT_KERNELS <= 32, "a batch has a bit for each kernel of a colour");

// The graph tells constraints apart only by who makes them: the narrowphase, or the caller.
typedef enum ConstraintFamily { FAMILY_CONTACT, FAMILY_JOINT, FAMILIES } ConstraintFamily;
