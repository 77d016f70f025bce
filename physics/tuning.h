// Every constant that was chosen by experiment, with its unit and what it trades. Those under "Scheduling" cannot
// change a result; all others do, and so move the golden hashes. A body's size is half a cube's edge, and its width
// twice that.
#pragma once

// Limits

#define MAX_POSITION 1e7      // m from the origin: farther, and a float box is metres too large
#define MAX_SPEED 1e5f        // m/s or rad/s: products of speeds and sizes stay finite
#define SHAPELESS_RADIUS 0.1f // m: the ball that a body with no shape weighs and sleeps like

// Making contacts. Lengths are shares of the smaller body's size, so that scenes behave alike at any scale.

// Points this near become contacts, however slowly they approach. More keeps manifolds longer, and makes idle ones.
#define CONTACT_MARGIN 0.04f
#define SMALLEST_MARGIN 0.003f // m: gravity moves a body this far in a step, whatever its size

// A compound's size for contacts is this many times its largest part's, but no more than its own, nor less than the
// second number times that. Less tests fewer triangles, and tests them more often.
#define PART_SIZES 2.0f
#define LEAST_PART_SHARE 0.125f

// A pair with an edited shape keeps no more clearance than this (m), so an edit looks no farther for pairs to test
// again. More saves tests of bodies in the air, and makes an edit touch more pairs.
#define EDIT_REACH 0.25f
#define LIFT_TOLERANCE 0.005f // ground that rises by less than twice this leaves a body to its contacts

// A manifold is kept, without a new test, until its bodies have shifted this far against each other. It is below the
// margin, so no point that was left out can have come to touch. The idea is Erin Catto's contact recycling.
#define RECYCLE_DRIFT 0.03f
#define RECYCLE_ANGLE 0.01f          // rad, likewise. More is cheaper, and makes a stack tip later than it should.
#define ACCURATE_RECYCLE_SHARE 0.1f  // of RECYCLE_DRIFT that is left at an `accuracy` of 1
#define ACCURATE_RECYCLE_ANGLE 1e-3f // rad at an `accuracy` of 1

// Contacts are made this far ahead of a moving body, at most; anything faster is left to the sweep. More makes ghost
// contacts with what the body would pass by.
#define LOOK_AHEAD 1.0f
#define LOOK_AHEAD_IN_COMPANY 16.0f // for a body with joints or neighbours: the sweep would put it back alone
#define LOOK_AHEAD_DYNAMIC 32.0f    // or the larger one's radius: only bullets are swept against dynamic bodies
#define TURN_AHEAD 0.25f            // rad: the same for turning
#define DRIVEN_TURN_AHEAD 1.0f      // rad: no sweep stops a kinematic body, so it looks farther
#define NEAR_MISS_SLIDE 0.25f // of sideways travel in a step, from which a contact made ahead is checked by a sweep

// Cosines between an old normal and a new one.
#define SAME_CONTACT 0.7f // below this the old forces would do more harm than good
#define SAME_PATCH 0.9f   // below this, a patch of a pair that has several does not continue the old one

#define SEAM_HEIGHT 0.01f       // a lower step between two static bodies is a seam. More would smooth real ledges.
#define SEAM_PARALLEL 0.999999f // the cosine from which two contacts are one surface, and neither hides the other

// Shares of the contact margin at which a contact event begins and ends. The gap between them stops flicker.
#define TOUCH_BEGINS 0.05f
#define TOUCH_ENDS 0.5f

// A cylinder that rolls slowly meets a rolling resistance of at least this share of its radius: on a dynamic body, and
// on any other. More puts heaps to sleep sooner, and holds a cylinder on a steeper slope (0.2 degrees on the ground).
#define HEAP_RESISTANCE 0.02f
#define GROUND_RESISTANCE 0.004f

// m/s at the rim of a cylinder of 1 m radius; they scale with the radius's root. A faster one rolls without loss, and a
// slower one keeps the cheaper kernel.
#define HEAP_PACE 1.0f
#define GROUND_PACE 0.1f
#define SETTLED_PACE 0.005f

#define SLENDER 4.0f // thicknesses of lever, from which a body's box bounds its swing. Less costs every body a little.
#define VERY_SLENDER 16.0f // the same, from which stale manifolds get a second look

#define IMPACT_DEPTH 0.1f // of a swept body's thickness: overlap that the solver can be trusted with
#define FAST_TRAVEL 0.5f  // of its thickness in a step, from which a body is swept. Less is safer and dearer.

// Shares of its thickness that a body's centre keeps from a triangle. The solver holds it at the first, so that the
// sweep, which stops it dead at the second, seldom has to.
#define SINKING_ROOM 0.4f
#define SWEPT_ROOM 0.25f

// Shares of a mesh's radius between which its half thickness is taken to lie. The upper one allows for thin limbs.
#define THINNEST_MESH 0.002f
#define THICKEST_MESH 0.1f

// Finding contacts and impacts

// Share of the smaller piece's size by which an axis must be better to displace a face, or the axis of the last test.
// More keeps normals steady; less finds the true depth.
#define AXIS_BIAS 0.002f

// Share of the smaller piece's size. Up to this depth, an axis that is best among its neighbours is taken for the best
// of all. More saves searches; less pushes deep bodies out the shortest way.
#define SHALLOW 0.03f

// Shares of the size up to which an overlap is believed without a full search: with triangles, and with a cylinder's
// side away from its ends. More is cheaper in a crush; less finds the shortest way out of one.
#define SURFACE_DEPTH 0.06f
#define FLANK_DEPTH 0.2f

// Vertices times vertices of two hulls. Beyond this, GJK is faster than trying every face and edge.
#define MAX_SAT_WORK 1600

// The radius of the larger of two hulls over half the thickness of the thinner, up to which they are tested in lanes.
// Beyond it, as on a ground box, rounding would show in the normal.
#define LIKE_SIZES 64.0f

// Normals within this cosine (3 degrees) count as one. A wider angle gives fewer patches, and flattens curved ground.
#define MERGE_COSINE 0.9986f

// Triangles that do not touch yet go with a patch whose normal is within this cosine (15 degrees) of theirs. A wider
// angle gives fewer patches, and a first touch along a less true normal.
#define ALONG_COSINE 0.966f

// In the choice of a patch's points, what a crossing of two edges counts for beside a corner, which keeps its place as
// the body slides. And how near a bump must be to a chosen point to displace it, as a share of the patch's width.
#define CROSSING_WEIGHT 0.8f
#define BUMP_REACH 0.3f

// Shares of the size. Round sides that cross touch at both ends of a chord that the nearest point hangs this far below,
// unless it would be shorter than the second. More sag stops logs rocking sooner, and lets them sink as much.
#define CHORD_SAG (0.9f * AXIS_BIAS)
#define SHORTEST_CHORD 0.06f

// Share of the size by which a point must widen a patch. More gives fewer points; less holds narrow bodies upright.
#define PATCH_SLIVER 0.003f

// rad. A patch is kept while its body tilts by about this, so it needs the points that so small a tilt brings to touch.
// Without them a finely faceted body sinks a little at each roll, is pushed out again, and never comes to rest.
#define NEAR_TILT 0.02f

// rad. The same in the choice of a patch's farthest point. The far side of one face may come down fast. Of many pieces,
// such as the triangles of a round mesh, the nearer ones touch first.
#define FACE_TILT 0.6f
#define PIECES_TILT 0.013f

// rad. The same for its last two points, which must be those that a body at rest rocks onto: on a tilted rim, the
// neighbours of the lowest. Less bunches the points of a face that is about to fall flat.
#define ROCKING_TILT 0.006f

// Share of the size. A hull's vertices that overlap, or are up to this far behind its leading one, may fill free places
// in a patch. More stops rocking sooner, and gives the solver more points.
#define SPARE_REACH 0.06f

// Share of the size by which one open mesh may be in another and still be pushed out. More recovers from deeper
// overlap, and mistakes a neighbour's far side for contact.
#define OPEN_OVERLAP 0.05f

// Iterations of conservative advancement, for a fast body and for a query. Fewer are cheaper, and stop short of a
// surface that is met at a shallow angle.
#define MAX_SWEEP_ADVANCES 96
#define MAX_CAST_ADVANCES 40

// Share of the allowed depth within which a sweep has arrived. More takes fewer iterations, and stops bodies earlier.
#define SWEEP_TOLERANCE 0.25f

// Allowed depths. A face that is no deeper than this in a body that moves along it is a floor, not a step. More lets
// fast bodies cross rougher seams, and lower kerbs. Hulls with more faces than the second number are not searched.
#define GRAZE_DEPTHS 3.0f
#define MAX_GRAZED_FACES 64

// Share of its box's diagonal. An open mesh weighs as plates this thick.
#define SHELL_SHARE 0.01

// Share of the volume by which a closed mesh may miss the divergence theorem. More forgives wider cracks, and takes
// more open meshes for solids.
#define LEAK_SHARE 0.01

// Fat boxes. More room means fewer searches of the broadphase, and more pairs.

#define FAT_MARGIN 0.08f    // of the body's size, on every side
#define FAT_STEPS 5.0f      // of travel that it reaches ahead
#define FAT_SIZE_LIMIT 2.0f // m: larger bodies get no more room, since they move no faster
#define FAT_EXCESS 0.4f     // of the body's size: with more spare room than this, a body that has slowed gets a new box

// Solving contacts. docs/solver.md has the reasons.

#define SUBSTEP_RATE 240.0f     // Hz, at least: the friction damper needs it
#define CONTACT_STIFFNESS 0.35f // of a contact's mass over the substep squared. Much more, and large stacks shiver.
#define SPRING_RATE 10.0f       // 1/s at which a contact undoes its compression. Faster, and a stack throws its top.

// A contact whose impulse jumps loses a share of it in each substep. More, or for longer, rebounds less and sinks
// deeper.
#define BLOW_DAMPING 0.5f  // of the jump, at first
#define BLOW_FADING 6.0f   // after n substeps, the share is this over n
#define GENTLE_SPEED 0.02f // m/s in a substep that make no blow, so that a resting stack stays as stiff

#define DAMPER_RATE 30.0f         // 1/s at which the mean follows the friction impulse; slower damps more, and lags
#define DAMPER_SOFTNESS 6.0f      // times that rate. Less lets stacks shiver; more lets friction slip under a blow.
#define DAMPER_MOST_SOFTNESS 0.4f // per substep. From 0.5, a row that is solved exactly swings wider at each substep.
#define DAMPER_LEAST_SOFTNESS                                                                                          \
    0.25f                    // per substep: the shiver grows by the substep, however short. Less lets towers creep.
#define STICKING_SPEED 0.02f // m/s: slower slip counts as rest, for static friction
#define LOCK_SOFTNESS 0.05f  // of the inverse mass that locks take from a normal, which would otherwise vanish

#define CORRECTION_RATE 15.0f       // 1/s at which position correction undoes overlap. Faster, and heaps jitter.
#define CORRECTION_THRESHOLD 0.002f // of the size: less overlap is not worth the pass
#define SHOWN_OVERLAP 1.5f          // times the overlap that a contact's force explains: the most that its spring sees
#define MOST_SHOWN_OVERLAP 10.0f    // the same where a blow has sunk it far deeper, and it then sees ...
#define LIFTED_SHARE 0.45f    // ... this share of the two overlaps' sum. More lifts a stack sooner, and throws its top.
#define LIGHTLY_PRESSED 0.02f // of the size: deeper, the spring sees no extra, or a jam would wind it up
#define BURIED 0.2f           // of the size: this deep in something immovable, that contact has the last word

// Fans: the contacts of a hub, which is a body that has very many. It is split into copies for them.
#define SMALLEST_FAN 32     // contacts; fewer do not repay splitting and merging
#define TURNS_PER_COPY 3    // contacts that a copy meets, at least. Fewer are softer; more make a light hub shiver.
#define OVERLOADED_HUB 2.0f // times its own mass that a hub must bear for that shiver to begin
#define AMPLE_COPY 16.0f    // times the other body's mass, from which a copy is as good as the whole hub
#define MAINSTAY_FORCE 4.0f // times the mean of a hub's contacts: one that bears more is left out of its fans

// Solving joints. docs/solver.md has the reasons.

#define JOINT_STIFFNESS 1.0f // as CONTACT_STIFFNESS; a joint has no friction to make it shiver
#define JOINT_RATE 20.0f     // 1/s at which a joint closes. Faster adds energy.
#define JOINT_GAP 0.002f     // m that a joint between bodies a metre wide may open. Less takes more substeps.
#define WIDEST_JOINT_GAP (16 * JOINT_GAP) // the same in a large island, whose substeps are dear

// A joint that is wide open closes at this speed plus this share of its gap, and no faster, so that it throws nothing.
#define BIAS_SPEED 6.0f       // m/s or rad/s
#define BIAS_RATE 5.0f        // 1/s
#define MOST_BIAS_SPEED 12.0f // m/s, for anchors that are held together: more would whirl them round each other

#define ENERGY_SLACK 0.005f        // of its energy that a jointed island may gain in a step, as its joints spring back
#define SPRUNG_GAP (JOINT_GAP / 4) // m, from which that is checked. Less costs more islands a pass over their bodies.
#define RUNAWAY 1.5f               // times its energy, from which the forces of its joints are not to be trusted either
#define DIVERGED 1e3f              // the same, from which neither are the moves of a short step

// Of a gap that is wider than its force explains, some is hidden from the spring, which would turn it into energy.
#define SMALL_JOINT_GAP 1e-4f           // m: always shown
#define MOST_HIDDEN_GAP (3 * JOINT_GAP) // m
#define LEAST_SHOWN_GAP 0.2f            // of any gap

// A taut joint pulls its bodies straight like a spring that no row solves. Its frequency times the substep stays below
// this; more takes fewer substeps, and lets chains whip.
#define TAUTNESS 0.7f

// In a tree, the sum of the squares of those products for one body, from which the spring is taken implicitly. Less
// damps swings that need no damping; from 2 a chain can shake itself.
#define FREE_ROCKING 1.5f

// For each loop but the first, if a spanning tree is to be solved exactly. With fewer it costs more than it gains.
#define BODIES_PER_LOOP 8

// A free tree is left to the iterations in an island with this many times its joints, and this many in all, if it
// weighs less than so many times its lightest body. Only what it opens beyond LOOSE_GAP is then mended.
#define HEAP_OF_TREES 2
#define HEAP_OF_JOINTS 16
#define LOOSE_MASS_RATIO 100.0f
#define LOOSE_GAP (4 * JOINT_GAP)

// Times the usual stretch for such a tree, and the usual sag for an island that is mostly such trees. Substeps fall
// with the root of this.
#define LOOSE_LENIENCY (LOOSE_GAP / JOINT_GAP)

#define CORRECTED_WEIGHT 2.0f // times its tree's mass that mending adds to a body which has been pushed out of another
#define MOST_MENDED_TURN 0.5f // rad by which one step turns a lock of a tree back. More trusts its rows too far.

// m of gap that count as much as a radian of bending. A weld is judged hard, because what it holds multiplies the
// angle.
#define BEND_LENGTH 0.25f
#define WELD_BEND_LENGTH 6.0f

// The sine below which gears' axles count as in line. Less measures their turns on levers so short that they flex.
#define IN_LINE 0.1f

// m or rad between two steps: a gear that has moved so far meshes anew, and a body on a path looks for its place. More
// pulls them back after a small teleport; less takes rounding for one.
#define TELEPORT_FROM 0.01f

// Three or more joints on a light body ring. Mass splitting and softness damp that, and cost substeps.
// The ratio of inverse masses that needs neither is the first number over the square of the joints beyond two, or the
// second for a joint that locks or drives a turn. Hubs with spokes on one side begin to ring at 1.5 to 2 times these.
#define HARMLESS_CROWDING 6.0f
#define HARMLESS_HELD_CROWDING 2.0f
#define PARTS_PER_CROWDING 2.0f
#define PARTS_PER_JOINT 0.3f // beyond two, at most. More is softer; with 0.2 a hub of eight joints rings.
#define SOFTNESS_PER_CROWDING 0.15f
#define MOST_JOINT_SOFTNESS 0.3f

// Choosing substeps. Each trades time for stiffness; docs/stacking.md has the reasons.

#define SAG_PER_CONTACT 0.003f   // of a body's width
#define SAG_PER_STACK 0.1f       // likewise, for all layers together
#define LENIENT_FROM 48.0f       // constraints: smaller islands are held to less sag, since each body's shows
#define SMALL_ISLAND 100.0f      // constraints: up to this many, an island may take the most substeps
#define SMALL_HEAP 12.0f         // the same while it tumbles
#define JOINT_COST 3.0f          // contacts that a joint counts as, here and in RESTING_RATE
#define TUMBLING_FROM 0.12f      // of Island.unrest
#define RESTLESS_FROM 0.1f       // of Island.unrest: above it, a change of count disturbs nothing that is at rest
#define RESTING_RATE 1200.0f     // Hz: the most for the contacts of a large island
#define MECHANISM_CONSTRAINTS 8  // up to this many, an island with joints is cheap enough to take ...
#define MECHANISM_RATE 720.0f    // ... this many Hz, since a jolt would open them before it could ask
#define SATURATION 1.5f          // times its substeps that an island must want, to be reported as saturated
#define CALM_STEPS 30            // before a resting island's count starts to fall
#define SUDDEN_STRAIN 200.0f     // 1/s^2, about twenty cubes' weight: a rise to this is believed at once
#define MOST_EXPECTED_RATIO 1e3f // of a new joint's masses; beyond it, the light body is more likely a trinket

// A large heap in which few faces lie flush is rubble. Its load runs through a few corners, whose sag tips nothing.
#define SAG_IN_RUBBLE 0.008f // of a body's width, for the most loaded of them
#define RUBBLE_FROM 400.0f   // contacts; the allowance is reached at twice as many
#define RUBBLE_SHARE 0.5f    // of contacts that are not flush, from which it counts; in full halfway from there to all

// An impact gets its substeps at once.
#define BLOW_STRAIN 0.2f // scales the square of those substeps. A body then sinks in by about a tenth of its width.
#define CHAIN_GAP 0.5f   // of the size: bodies that are farther apart take a blow one after the other, and need none
#define LARGEST_HIT_ISLAND 400 // constraints: a larger one could not afford them
#define IMPACT_SPEED 0.2f      // m/s from which it is one
#define STOPPING_TIME 0.015f   // s in which it should be over
#define LIGHTEST_BLOW 0.25f    // of a jointed body's mass: what is lighter barely stretches its joints

// Above the first count, an island of up to so many fast bodies takes a power of two. Less fills more lanes, and wastes
// more substeps where they were full.
#define CRASH_SUBSTEPS 32U
#define CRASH_BODIES 4U

// A face that lands flat is solved exactly; one iteration would leave it rocking, unless it has four even corners.
#define LANDING_SPEED 0.5f // m/s from which it is worth the cost
#define LANDING_ROUNDS 6   // over its points

// A contact that is deeper than this share of its size may be being crushed. It keeps no more force than it takes to
// stop its whole island in a step and to hold it up this many times over. Less lets wedges and levers sink in.
#define CRUSHED 0.04f
#define CRUSHING_WEIGHTS 10.0f

// A kinematic body runs through a body once their overlap, and that with what is behind, come to this share of its
// size, or of its width that way if that is less. Less lets go of bodies that could still slip out; more lets thin ones
// be pressed through a mesh.
#define PINNED_DEPTH 0.2f
#define PINNED_COSINE 0.3f   // by which the two normals must oppose each other
#define SQUARELY_PINNED 0.9f // the same, to let go before the overlap is there
#define FLOOR_COSINE 0.7f    // of a kinematic surface's slope, from which it is a floor, and holds like a static one

#define UNSTEADY_STEP 0.75f // of the last step's length: less is more than a frame rate's jitter
#define UNUSUAL_STEP 5.0f   // times longer or shorter than the usual step, from which islands count afresh
#define SLIVER_STEP 2.5e-4f // s: the forces of a shorter step are never trusted in full

// Extrapolated velocities gather rounding errors, so impulses are applied afresh after this many substeps.
#define RESTART_EVERY 32

// A stack that is created in place starts with the forces that hold it up.
#define SEED_LEVEL 0.9f // the cosine of the steepest contact that counts as a support
#define SEED_SPEED 0.1f // m/s: bodies that part or close faster do not rest on each other

// Short steps. Smaller limits follow fast bodies more truly, and each short step costs about as much as a whole one.

#define SHORT_STEP_TRAVEL 1.0f // of the smaller one's size, that two bodies in contact may move against each other
#define SHORT_STEP_TURN 0.4f // rad, for a body in a contact or a joint: its inertia and lever arms are frozen meanwhile
#define FREE_FLIGHT_TURN 0.7f // rad: beyond it, a tumbling body's angular momentum wanders
#define GLANCING_TURN 0.025f  // rad that the normal between two round bodies may turn as they meet
#define BRISK_TRAVEL 0.15f    // of its size in a step: an island in which nothing moves this far is not looked into
#define BOUNCE_TRAVEL 0.1f    // of its size: how far short a ball may stop of the row that it sends its speed along
#define ROW_COSINE 0.4f       // between the normals of two contacts, from which a bounce goes on from one to the other
#define SHORT_STEP_CORRECTION 0.25f // of an overlap that each undoes: a body that rolls or rounds a bend sinks in each
#define MOST_BOUNCE_ROUNDS 32
#define MOST_SHORT_STEPS 32U
#define LEAST_SHORT_SUBSTEPS 2U // in each: the last one's forces must not be those of an impact

// An island may take short steps until their number times its weight comes to this. A body or a joint weighs one.
#define SHORT_STEP_WORK 1024U
#define CONTACT_WEIGHT 4U
#define SHORT_STEP_COST 8U // of `substep_budget`, for each unit of weight
#define SPARE_CONTACTS 4U  // for a pair that is not convex: how many more patches it may come to have within the step

// Islands and sleep

#define SLEEP_STILL 0.05f  // of the sleep speed: an island this slow sleeps, even if it is not slowing down
#define SLEEP_SLOWING 0.9f // of its earlier speed that a faster one must have come down to, or it may be toppling

// Sleep times in a span over which an island is watched, to see whether it gets anywhere. Fewer allow less rocking.
#define TREMBLE_SLEEP_TIMES 3.0f

// An island that may have come apart is split after a step for every so many bodies, up to this many steps. Sooner
// costs time; later keeps resting pieces awake.
#define SPLIT_DELAY 16
#define SORT_BY_PLACE_FROM 512 // bodies; smaller islands stay on one thread, where memory order serves better

// Structures. docs/destruction.md has the reasons.

#define BLOW_SPEED 0.4f   // m/s that a body must gain or lose in 1/60 s, beyond a fall's. Less takes rocking for blows.
#define WHOLE_BLOW 0.8f   // of an impulse: once its own two bodies explain this much, none behind them is looked at
#define STEADY_SHARE 0.2f // nor is one if the contact's last force is within this of its mean
#define OTHER_JOLTS 4.0f  // times a blow: a body that is jolted by more has met something else too
#define SWING_TIME 0.0167f // s over which a blow loads a piece as a whole. Less topples walls that it should only hole.
#define FAINTEST_BLAST 0.01f // of the most that a piece gets of an explosion: chunks with less are left out

// A piece is solved again once a load has changed by this share, or has moved by that share of so many chunks' radii.
#define LOAD_CHANGE 0.01f
#define LOAD_TRAVEL 5.0f
#define LOAD_FLICKER 0.05f // a smaller change must last for two steps, since a change of substeps makes as much
#define FAINT_LOAD 0.1f    // m/s^2 times a chunk's mass: smaller loads barely count as changes

// Of the solution, by the root of its energy. More takes fewer iterations, and leaves more bonds in doubt.
#define STRESS_TOLERANCE 2e-3
#define CLOSE_TOLERANCE 1e-6 // once a bond is in doubt
#define IMPACT_TOLERANCE 1e-2
#define STRENGTH_TOLERANCE 0.005f // of its strength: the doubt that may be left about a bond that breaks
#define GAINS_TO_COME 8.0         // times the gains of the last two iterations. Less trusts a slow solve too soon.
#define ERROR_PEAKING 16.0f       // times an even share of the error: what a bond that bears little may have of it

#define WORST_BOND_SHARE 0.999f // of the worst load on its two chunks, from which an overloaded bond breaks at once
#define SAME_SIDE_COSINE 0.25f  // one that faces this much as the worst does breaks with it, if it is overloaded
#define BONDS_PER_BREAK 64U   // a blow may break one in so many in a step. More makes a large piece stall as it lands.
#define BREAKING_SPREAD 1.25f // times the share of a blow that breaks the first bond: these break with it

// The chunks that take part in an impact: so many, and so many more for each that is struck. More is truer and dearer.
#define SMALLEST_WINDOW 96U
#define WINDOW_PER_CHUNK 8U
#define LARGEST_WINDOW 768U
#define MOST_IMPACT_ROUNDS 8U
#define WEDGED_SHARE 0.7        // of the sum of their sizes: blows with a smaller net force give way as one
#define MOST_IMPACT_WORK 80000U // as the budget counts it; no round starts beyond this
#define IMPACT_ITERATIONS 24U

// A projectile's path is cleared at once if it would be through in this many s. More breaks chunks long before they are
// reached, and less leaves slow bodies to grind through thick walls, a layer in each step.
#define PUNCH_TIME 0.25f
#define PUNCH_LEAD 0.033f // s of its travel beyond the far side that count as path, for the chunks that its flanks meet
#define MOST_PUNCHES 6    // impact solves for one path
#define RAMMING_COSINE 0.05f   // between a kinematic body's motion and a face's normal. With less it only slides along.
#define EJECTION_TIME 0.25f    // s for which ejecta pass through the rim of their hole. More lets them sink into it.
#define SLOWEST_EJECTION 0.01f // m/s along their way out at which that time does not run
#define STEEPEST_RAMP 0.1f // sine of the slope of a floor that they still ride up. More wedges them under the striker.

#define SEAT_STIFFNESS                                                                                                 \
    8.0 // times a chunk's own, of the ground under it. Less leaves more of the rigid share of the load.
#define SEAT_TOLERANCE 0.01f // of a piece's load, that may be on feet that should lift or come down
#define MOST_SEATINGS 6      // solves of one piece in one step, to find those that lift

#define CLUMP_SIZE 4U     // nodes that become one. More makes an iteration cheaper, and takes more of them.
#define WEAK_SPRING 0.25f // of the firmest beside it: no clump spans a weaker one

// A network is solved exactly if its factor has up to this many blocks for each chunk, and the allowance; and if each
// block takes up to so many products. More saves iterations, and costs memory and time at the start of each solve.
#define EXACT_BLOCKS 3U
#define EXACT_ALLOWANCE 256U
#define EXACT_PRODUCTS 6U

// What `stress_budget` is charged, in iterations. A small piece is solved exactly, and pays only for its setup.
#define SMALL_PIECE 48U // chunks
#define SETUP_ITERATIONS 4U
#define LEAST_ITERATIONS 6U
#define MOST_ITERATIONS 18U // beyond the least
#define USUAL_IMPACT_ROUNDS 2U
#define WORK_PER_LOAD 12U // chunks and bonds that cost as much in an iteration as a contact does in a solve

// Impacts get up to one part in so many of the budget: those on large or anchored pieces, and those on the rest.
#define STANDING_IMPACT_PART 3U
#define RUBBLE_IMPACT_PART 6U

// Steps that a settled piece waits before it answers a change of its loads: if they cannot break it; and one for every
// so many chunks and bonds, up to the most, unless they change by this share of its weight. Less breaks it sooner.
#define SAFE_IDLE_STEPS 10U
#define SIZE_PER_IDLE_STEP 1024U
#define MOST_IDLE_STEPS 30U
#define GREAT_LOAD_CHANGE 0.02f

// Characters

// Times the overlap: a character that needs a longer way out of a closing wedge, which is then under 14 degrees, is
// crushed. More squirts it out of flatter ones, and faster.
#define CHARACTER_SQUEEZE_OUT 4.0f
#define CHARACTER_RAM_REACH 4.0f // m past it that a kinematic body may get in one step, and still shove it
#define CHARACTER_LIFT_OFF 1.0f  // m/s upward from a blow that take it off its feet
#define CHARACTER_GRIP 20.0f // m/s^2 at most that a lighter body can give it from underfoot; more lets debris fling it
#define CHARACTER_MAX_BURDEN 20.0f // times a body's mass that it weighs on it; more presses the body into the floor

// Scheduling

// In constraints; a body counts as one. The larger keeps a batch's bundles and manifolds within half a megabyte.
#define SMALLEST_BATCH 48
#define LARGEST_BATCH 640
#define BATCHES_PER_WORKER 3    // more balance better, and leave more lanes empty
#define HASTY_BATCH 48          // for islands that take short steps, whose jobs test their pairs too
#define JOINTED_HASTY_BATCH 256 // the same with joints: one island's fill few lanes

#define SMALLEST_GROVE 2           // trees of one shape; fewer are solved without lanes
#define ISLANDS_PER_SHARE 48       // for choosing their substeps
#define BODIES_PER_REVIEW 256      // and about so many bodies in them, at most, for reviewing them
#define BODIES_PER_SPLIT_SHARE 128 // in islands that are split
#define PIECES_PER_SHARE 16        // for reviewing their loads
#define CHUNKS_PER_BATCH 64        // of the pieces that one job solves
#define SHARED_STRESS_SCRATCH                                                                                          \
    (16U << 20)             // bytes, at most, beyond the largest structure's, so that more solves run at once
#define PREDICTED_WORKERS 8 // at least, that a profiled step cuts its work for

// Estimates of the narrowphase's work, in triangles tested; one is about 70 ns.
#define PAIR_COST 8      // any pair that is tested by itself
#define WIDE_PAIR_COST 2 // one that is tested in a lane
#define PART_COST 4      // each part that is near the other body
#define BODY_COST 8      // a body's whole step in a plain scene: what the settings' thresholds count in
#define SMALLEST_PAIR_BATCH 48
#define SMALLEST_SLICE 300 // of a heavy pair; every slice walks all the parts
#define LARGE_ISLAND 256   // bodies, from which its plain pairs are tested in memory order, and not listed first

// The least that is worth handing to another thread in a stage of a large island.
#define CONSTRAINTS_PER_SHARE 32
#define BODIES_PER_ADVANCE 256
#define BODIES_PER_FINISH 64
