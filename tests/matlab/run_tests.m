function run_tests()
%RUN_TESTS Run the tests of every test_*.m here, each with the same seed. Exits with 1 on a failure.
    files = dir(fullfile(fileparts(mfilename('fullpath')), 'test_*.m'));
    passed = 0;
    failed = 0;
    for file = {files.name}
        tests = feval(file{1}(1:end - 2));
        for i = 1:numel(tests)
            name = func2str(tests{i});
            if ~strncmp(name, 'test_', 5)
                continue
            end
            rand('state', 1);
            try
                tests{i}();
                passed = passed + 1;
            catch fault
                failed = failed + 1;
                here = fault.stack(find(strcmp({fault.stack.file}, which(file{1})), 1));
                fprintf('FAILED %s, %s, line %d: %s\n', file{1}, name, [here.line], fault.message);
            end
        end
    end
    fprintf('%d passed, %d failed\n', passed, failed);
    if failed || ~passed
        exit(1);
    end
end
