cmake_minimum_required(VERSION 3.25)
project(RoundTrip LANGUAGES CXX)

find_package(Evoscope REQUIRED)
add_executable(round_trip main.cpp)
target_link_libraries(round_trip PRIVATE Evoscope::engine)

add_executable(any_input any_input.cpp)
target_link_libraries(any_input PRIVATE Evoscope::engine)
