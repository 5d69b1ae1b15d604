slicewise_library(workspace
    checkup.cpp command_line.cpp comparison_file.cpp device_cache.cpp display_path.cpp display_probe.cpp
    experiments.cpp explore_job.cpp explore_side.cpp explorer.cpp export_memory.cpp export_plan.cpp export_record.cpp
    export_run.cpp exporter.cpp gl_context.cpp lane_show.cpp layer.cpp open_stack.cpp opened.cpp
    picture_file.cpp plane_cache.cpp plane_feed.cpp plane_supply.cpp player.cpp probe.cpp
    projection.cpp race_job.cpp racer.cpp raw_preview.cpp recording.cpp report_file.cpp
    result_queue.cpp saved_text.cpp sections.cpp settings.cpp settings_check.cpp stack_levels.cpp
    stack_run.cpp stack_walk.cpp stencil_warm_up.cpp study_job.cpp view_state.cpp
    view_state_json.cpp worker.cpp workspace.cpp workspace_file.cpp writer_thread.cpp
    platform_plugins.cpp
    LINK slicewise_analysis slicewise_backends slicewise_display slicewise_io slicewise_lab
         slicewise_options slicewise_report PkgConfig::Xcb Qt6::Gui)
set_target_properties(slicewise_workspace PROPERTIES AUTOMOC ON)
target_compile_options(slicewise_workspace PRIVATE -O1) # No pixel passes through its own code.
target_precompile_headers(slicewise_workspace PRIVATE
    <QImage> <QObject> <condition_variable> <deque> <filesystem> <map> <thread>)
if(SLICEWISE_HAS_CUDA)
    target_link_libraries(slicewise_workspace PRIVATE slicewise_interop)
    set_source_files_properties(display_path.cpp PROPERTIES
        COMPILE_DEFINITIONS SLICEWISE_HAS_CUDA SKIP_PRECOMPILE_HEADERS ON)
endif()
set_source_files_properties(open_stack.cpp PROPERTIES
    COMPILE_DEFINITIONS SLICEWISE_VERSION="${PROJECT_VERSION}")
