function tests = test_render()
    tests = localfunctions();
end

function weights = bell(count, centre, sigma)
    distances = (1:count).' - centre;
    weights = exp(-distances.^2 / (2 * sigma^2)) .* (abs(distances) <= 4 * sigma);
end

function test_it_replaces_the_loop()
    [x, y] = deal(70 * rand(1, 200) - 5, 50 * rand(200, 1) - 5);
    [intensity, sigma, sigma_y] = deal(rand(200, 1), 0.5 + rand(200, 1), 0.5 + 2 * rand(200, 1));
    expected = zeros(40, 60);
    for i = 1:200
        spot = bell(40, y(i), sigma_y(i)) * bell(60, x(i), sigma(i)).';
        expected = expected + intensity(i) * spot;
    end
    options = {'sigma', sigma, 'sigma_y', sigma_y, 'shape', [40, 60]};
    same(lumik.render(x, y, intensity, options{:}), single(expected), 1e-5);
    same(lumik.render(single(x), single(y), intensity, options{:}), single(expected), 1e-4);
end

function test_defaults_count_from_one()
    image = lumik.render(3, 2);
    same(size(image), [2048, 2048]);
    same(image(1:8, 1:8), single(bell(8, 2, 1) * bell(8, 3, 1).'), 1e-6);
    same(lumik.render(int64(3), uint8(1), 5, 'model', 'histogram', 'shape', [1, 4]), ...
         single([0, 0, 5, 0]));
end

function test_flux()
    image = lumik.render(5, 4, 'model', 'flux', 'shape', [9, 9]);
    same(image(4, 5), single(0.146631), 1e-6);
    same(lumik.render(1.5, 1.5, 'model', 'flux', 'sigma', 0.1, 'shape', [2, 2]), ...
         single(ones(2) / 4), 1e-6);
end

function test_volumes_and_grids_follow_the_order_of_subscripts()
    expected = bell(7, 3, 1) .* bell(9, 6.2, 1).' .* reshape(bell(5, 2.5, 0.7), 1, 1, []);
    same(lumik.render(6.2, 3, 'z', 2.5, 'sigma_z', 0.7, 'shape', [7, 9, 5]), ...
         single(expected), 1e-6);
    counted = {'model', 'histogram', 'shape', [4, 5, 6]};
    at = @(varargin) find(lumik.render(45, 25, 'z', 450, counted{:}, varargin{:}));
    same(at('pixel_size', [10, 20, 100]), sub2ind([4, 5, 6], 3, 3, 5));
    same(at('pixel_size', [10, 20, 100], 'origin', [25, 5, 150]), sub2ind([4, 5, 6], 1, 3, 4));
    same(lumik.render(2, 1, 'z', 1, 'model', 'histogram', 'shape', [1, 2, 1]), single([0, 1]));
end

function test_counts_and_no_points()
    [~, counts] = lumik.render([2, 2, 2, 1e30], [2, 2, NaN, 2], 'sigma', [1, 0, 1, 1], ...
                               'shape', [4, 4]);
    assert(isequal(counts, struct('drawn', 1, 'outside', 1, 'skipped', 2)));
    same(lumik.render([], [], [], 'shape', [3, 4]), zeros(3, 4, 'single'));
    same(lumik.render([], [], [], 'z', [], 'shape', [3, 4, 2]), zeros(3, 4, 2, 'single'));
    same(lumik.render(1, 1, 'shape', [0, 4]), zeros(0, 4, 'single'));
end

function test_refusals()
    refused(@() lumik.render(1), 'argument', 'y is required');
    refused(@() lumik.render(1:3, 1:2), 'argument', 'y has 2 values, but x has 3');
    refused(@() lumik.render(ones(2), ones(2)), 'argument', 'x is 2x2, but must be a vector');
    refused(@() lumik.render(1:2, 1:2, 'sigma', 0), 'argument', 'sigma is 0');
    refused(@() lumik.render(1, 1, 'z', 1), 'argument', '[rows columns slices]');
    refused(@() lumik.render(1, 1, 'shape', [2, 1e7]), 'argument', 'at most 1048576');
    refused(@() lumik.render(1, 1, 'shape', [2, 2.5]), 'argument', 'whole numbers');
    refused(@() lumik.render(1, 1, 'shape', [2, NaN]), 'argument', 'whole numbers');
    refused(@() lumik.render(1, 1, 'origin', 1:3), 'argument', 'origin has 3 values');
    refused(@() lumik.render(1, 1, 'z', 1, 'shape', 2.^[20, 20, 20]), 'memory', 'out of memory');
end
