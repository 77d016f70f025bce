cairn_test(joint_formulas SOURCES formulas.c rig.c LIBRARIES cairn::cairn)
cairn_test(joint_limits SOURCES limits.c rig.c LIBRARIES cairn::cairn)
cairn_test(joint_life SOURCES life.c rig.c LIBRARIES cairn::cairn)
cairn_test(joint_scenes SOURCES scenes.c rig.c LIBRARIES cairn_scenes LABELS threads)
