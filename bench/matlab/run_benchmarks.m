function run_benchmarks()
%RUN_BENCHMARKS Time lumik beside plain Octave and its image package, and check that they agree.
    pkg('load', 'image');
    rand('state', 1);
    fprintf('| Case | lumik | Peer | Its time | Ratio |\n|---|--:|---|--:|--:|\n');
    rendering();
    filters();
    demodulation();
    matching();
    solvers();
    fprintf('\nA call on one pixel: %.2f ms\n', median_time(@() lumik.dilate(1, 1)));
    for name = {'uint16', 'double'}
        fprintf('zeros(2048, ''%s''): %.1f ms\n', name{1}, median_time(@() zeros(2048, name{1})));
    end
end

% In milliseconds: of up to 51 calls, and fewer once they have taken two seconds.
function [time, result] = median_time(action)
    times = [];
    while numel(times) < 51 && sum(times) < 2
        start = tic();
        result = action();
        times(end + 1) = toc(start);
    end
    time = 1000 * median(times);
end

function report(name, time, peer_name, peer_time)
    ratio = peer_time / time;
    fprintf('| %s | %.3g | %s | %.*f | %.*f |\n', name, time, peer_name, peer_time < 100, ...
            peer_time, ratio < 10, ratio);
    fflush(stdout);
end

function check(name, found, expected, tolerance)
    worst = max(abs(double(found(:)) - double(expected(:))));
    assert(worst <= tolerance, '%s differs by %g', name, worst);
end

function compare(name, action, peer_name, peer, tolerance)
    [time, found] = median_time(action);
    [peer_time, expected] = median_time(peer);
    check(name, found, expected, tolerance);
    report(name, time, peer_name, peer_time);
end

function image = full_size_loop(x, y, intensity, side)
    [columns, rows] = meshgrid(1:side);
    image = zeros(side);
    for i = 1:numel(x)
        image = image + intensity(i) * exp(-((columns - x(i)).^2 + (rows - y(i)).^2) / 2);
    end
end

function image = patch_loop(x, y, intensity, side)
    image = zeros(side);
    for i = 1:numel(x)
        rows = max(ceil(y(i) - 4), 1):min(floor(y(i) + 4), side);
        columns = max(ceil(x(i) - 4), 1):min(floor(x(i) + 4), side);
        image(rows, columns) = image(rows, columns) + ...
            intensity(i) * exp(-(rows.' - y(i)).^2 / 2) * exp(-(columns - x(i)).^2 / 2);
    end
end

function rendering()
    side = 2048;
    [x, y, intensity] = deal(1 + (side - 1) * rand(1e6, 1), 1 + (side - 1) * rand(1e6, 1), ...
                             rand(1e6, 1));
    cases = {100, 'A full-size Gaussian a point', @full_size_loop
             1e6, 'A 9x9 patch a point', @patch_loop};
    for i = 1:size(cases, 1)
        [count, peer_name, loop] = cases{i, :};
        points = {x(1:count), y(1:count), intensity(1:count)};
        compare(sprintf('`render`, %d points', count), ...
                @() lumik.render(points{:}, 'sigma', 1, 'shape', [side, side]), ...
                peer_name, @() loop(points{:}, side), 1e-3);
    end
end

function filters()
    image = uint16(4095 * rand(2048));
    reals = double(image);
    disk = lumik.disk(7);
    bell = fspecial('gaussian', [17, 1], 2);
    kernel = rand(7);
    compare('`gaussian`, σ 2, double', @() lumik.gaussian(reals, 2), '`imfilter`, twice', ...
            @() imfilter(imfilter(reals, bell, 'replicate'), bell.', 'replicate'), 1e-6);
    compare('`correlate`, 7x7, uint16', @() lumik.correlate(image, kernel / 49), '`imfilter`', ...
            @() imfilter(image, kernel / 49, 'replicate'), 1);
    compare('`convolve`, 7x7, double', @() lumik.convolve(reals, kernel, 'border', 'constant'), ...
            '`conv2`', @() conv2(reals, kernel, 'same'), 1e-6);
    compare('`dilate`, 3x3, uint16', @() lumik.dilate(image, true(3)), '`imdilate`', ...
            @() imdilate(image, true(3)), 0);
    compare('`dilate`, disk of radius 7, uint16', @() lumik.dilate(image, disk), '`imdilate`', ...
            @() imdilate(image, disk), 0);
    compare('`median`, 5x5, uint16', @() lumik.median(image, true(5), 'border', 'constant'), ...
            '`medfilt2`', @() medfilt2(image, true(5)), 0);
end

function phase = lumik_phase(frames)
    result = lumik.demodulate(frames);
    phase = result.phase;
end

function [phase, level, amplitude] = plain_phase(frames)
    frames = single(frames);
    along = frames(:, :, 1) - frames(:, :, 3);
    across = frames(:, :, 2) - frames(:, :, 4);
    level = sum(frames, 3) / 4;
    amplitude = hypot(along, across) / 2;
    phase = atan2(across, along);
end

function demodulation()
    for side = [256, 2048]
        frames = uint16(2000 + 1500 * cos(reshape(0:3, 1, 1, 4) * pi / 2 - rand(side)));
        compare(sprintf('`demodulate`, 4 frames of %d², uint16', side), @() lumik_phase(frames), ...
                'Array arithmetic', @() plain_phase(frames), 1e-5);
    end
end

function positions = plain_positions(frame, templates, windows)
    positions = windows(:, 1:2);
    for i = 1:numel(templates)
        last = windows(i, 1:2) + windows(i, 3:4) + size(templates{i}) - 2;
        area = frame(windows(i, 1):last(1), windows(i, 2):last(2));
        scores = normxcorr2(templates{i}, area);
        scores = scores(size(templates{i}, 1):size(area, 1), size(templates{i}, 2):size(area, 2));
        [~, best] = max(scores(:));
        [y, x] = ind2sub(size(scores), best);
        positions(i, :) = positions(i, :) + [y, x] - 1;
    end
end

function matching()
    first = uint8(255 * rand(480, 640));
    frame = circshift(first, [3, -2]);
    [top, left] = ndgrid(40:85:400, 40:85:560);
    templates = arrayfun(@(y, x) first(y:y + 31, x:x + 31), top(:), left(:), ...
                         'UniformOutput', false);
    windows = [top(:) - 8, left(:) - 8, repmat(17, numel(top), 2)];
    matcher = lumik.Matcher(templates, windows);
    compare('`Matcher`, 35 templates of 32², 17² positions, uint8', ...
            @() getfield(matcher.match(frame), 'position'), '`normxcorr2`', ...
            @() plain_positions(frame, templates, windows), 0);
end

function times = plain_distances(times, cost)
    wall = inf(size(times, 1), 1);
    previous = [];
    while ~isequal(times, previous)
        previous = times;
        least = min(min([wall, times(:, 1:end - 1)], [times(:, 2:end), wall]), ...
                    min([wall.'; times(1:end - 1, :)], [times(2:end, :); wall.']));
        times = min(times, cost + least);
    end
end

function solvers()
    mask = lumik.gaussian(uint16(65535 * rand(2048)), 4);
    marker = mask - 1000;
    compare('`reconstruct`, uint16', @() lumik.reconstruct(marker, mask), '`imreconstruct`', ...
            @() imreconstruct(marker, mask), 0);
    [start, cost] = deal(inf(512), 1 + rand(512));
    start(256, 256) = 0;
    rule = 'min(u, cost + min(u[-1,0], u[1,0], u[0,-1], u[0,1]))';
    compare('`iterate`, least costs, 512², double', ...
            @() lumik.iterate(rule, start, 'fields', struct('cost', cost)), 'Array arithmetic', ...
            @() plain_distances(start, cost), 0);
end
