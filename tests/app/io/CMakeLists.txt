slicewise_test(tst_files LINK Qt6::Gui)
slicewise_test(tst_folders LINK Qt6::Gui)
slicewise_test(tst_helper_pool)
slicewise_pytest(test_file_sets)
