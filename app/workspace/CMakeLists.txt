slicewise_library(workspace
    checkup.cpp comparison_file.cpp display_path.cpp experiments.cpp explore_job.cpp gl_context.cpp
    lane_show.cpp open_stack.cpp picture_file.cpp plane_feed.cpp race_job.cpp recording.cpp
    stack_run.cpp study_job.cpp worker.cpp workspace.cpp
    LINK slicewise_backends slicewise_display slicewise_io slicewise_lab slicewise_options
         slicewise_report PkgConfig::Xcb Qt6::Gui)
set_target_properties(slicewise_workspace PROPERTIES AUTOMOC ON)
if(SLICEWISE_HAS_CUDA)
    target_link_libraries(slicewise_workspace PRIVATE slicewise_interop)
    set_source_files_properties(display_path.cpp PROPERTIES COMPILE_DEFINITIONS SLICEWISE_HAS_CUDA)
endif()
