foreach(name vehicle effects resting)
    cairn_test(${name} SOURCES ${name}.c LIBRARIES cairn::cairn)
endforeach()

cairn_test(vehicle_drivetrain SOURCES vehicle_drivetrain.c LIBRARIES cairn::cairn)
cairn_test(vehicle_ground SOURCES vehicle_ground.c LIBRARIES cairn::cairn LABELS slow)
cairn_test(vehicle_driving SOURCES vehicle_driving.c LIBRARIES cairn::cairn LABELS threads)
cairn_test(water SOURCES water.c LIBRARIES cairn::cairn)
