function tests = test_session()
    tests = localfunctions();
end

% In a new Octave, whose exit must be clean too.
function in_another_octave(varargin)
    script = [tempname(), '.m'];
    cleanup = onCleanup(@() delete(script));
    file = fopen(script, 'w');
    fprintf(file, '%s\n', 'addpath(argv(){:});', varargin{:}, 'disp(''done'');');
    fclose(file);
    [status, output] = system(sprintf('"%s" --norc --no-history --quiet "%s" "%s" "%s" 2>&1', ...
                                      fullfile(OCTAVE_HOME(), 'bin', 'octave-cli'), script, ...
                                      fileparts(package_folder()), fileparts(which('refused'))));
    assert(status == 0 && strcmp(strtrim(output), 'done'), 'status %d: %s', status, output);
end

function folder = package_folder()
    folder = make_absolute_filename(fileparts(which('lumik.render')));
end

function test_clear_all_while_workers_spin_and_objects_live()
    in_another_octave('for i = 1:5', ...
                      '    matcher = lumik.Matcher(rand(3), [1, 1, 2, 2]);', ...
                      '    demodulator = lumik.Demodulator([4, 4, 4], ''uint8'');', ...
                      '    same(lumik.median(ones(600), true(5), ''threads'', 4), ones(600));', ...
                      '    clear all', ...
                      'end', ...
                      'matcher = lumik.Matcher(rand(3), [1, 1, 2, 2]);');
end

function test_an_object_that_outlives_the_gateway_is_refused()
    in_another_octave('old = lumik.Matcher(rand(3), [1, 1, 2, 2]);', ...
                      'clear functions', ...
                      'new = lumik.Matcher(rand(3), [1, 1, 2, 2]);', ...
                      'refused(@() old.match(rand(9)), ''argument'', ''the matcher is gone'');', ...
                      'clear old', ...
                      'assert(new.match(rand(9)).found);');
end

% The peak of memory grows by the results alone.
function test_arrays_are_not_copied()
    in_another_octave('lumik.demodulate(lumik.dilate(ones(200, 200, 3), true(3)));', ...
                      'image = ones(3000, ''single'');', ...
                      'before = memory_field(''VmHWM'');', ...
                      'images = @() (memory_field(''VmHWM'') - before) / sizeof(image);', ...
                      'out = lumik.dilate(image, true(3));', ...
                      'same(images(), 1, 0.2);', ...
                      'result = lumik.demodulate({image, out, image});', ...
                      'same(images(), 4, 0.2);');
end

function test_errors_and_objects_leak_nothing()
    [image, kernel] = deal(rand(500), zeros(300, 'int64'));
    for i = 1:60
        if i == 10
            before = memory_field('VmRSS');
        end
        refused(@() lumik.mean(image, kernel), 'argument', 'footprint is empty');
        refused(@() lumik.mean(image, 1, 'border', blanks(1e6)), 'argument', 'border is');
        matcher = lumik.Matcher(image, [1, 1, 2, 2]);
    end
    assert(memory_field('VmRSS') - before < 15e6);
end

function test_devices_and_threads()
    list = lumik.devices();
    assert(strcmp(list(1).kind, 'cpu') && list(1).threads >= 1 && ~isempty(list(1).isa));
    image = rand(400, 300, 'single');
    expected = lumik.median(image, true(3, 5), 'threads', 1);
    choice = lumik.last_device();
    assert(strcmp(choice.device, 'cpu'));
    same(lumik.median(image, true(3, 5), 'threads', 3, 'device', 'auto'), expected);
    if isscalar(list)
        refused(@() lumik.median(image, true(3, 5), 'device', 'cuda'), 'device', ' ');
    else
        same(lumik.median(image, true(3, 5), 'device', 'cuda'), expected);
    end
    refused(@() lumik.set_gpu_memory(-1), 'argument', 'gpu memory is -1');
    assert(any(regexp(lumik.version(), '^\d+\.\d+\.\d+$')));
end

function test_every_help_text_has_an_example_that_runs()
    contents = fileread(fullfile(package_folder(), 'Contents.m'));
    files = dir(fullfile(package_folder(), '*.m'));
    names = setdiff(strrep({files.name}, '.m', ''), 'Contents');
    assert(numel(names) > 25);
    for name = names
        assert(any(regexp(contents, ['\<', name{1}, '\>'])), 'Contents.m lacks %s', name{1});
        text = evalc(['help lumik.', name{1}]);
        example = regexp(text, 'Example:\n((     [^\n]*\n)+)', 'tokens', 'once');
        assert(~isempty(example) && any(strfind(example{1}, ['lumik.', name{1}, '('])), ...
               '%s has no example', name{1});
        run_example(example{1});
    end
end

function run_example(example_code)
    eval(example_code);
end
