slicewise_library(core *.cpp ../engine/*.cpp ../recipe/plan.cpp)
