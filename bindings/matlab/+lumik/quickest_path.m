function path = quickest_path(times, point, varargin)
%QUICKEST_PATH Follow arrival times down from a point to a source.
%   PATH = lumik.quickest_path(TIMES, POINT, 'spacing', SPACING) takes the TIMES of one problem
%   from lumik.eikonal, and the spacing that it was given. POINT is [y x] or [y x z]. PATH has such
%   a row of subscripts for each step, mostly half a pixel apart, from the point to the source. It
%   has no rows if the front never came there.
%
%   Example:
%     speed = ones(64, 80);
%     speed(1:50, 40) = 0;
%     path = lumik.quickest_path(lumik.eikonal(speed, [10 20]), [10 70]);
%
%   See also lumik.eikonal.
    lumik.internal.need(nargin, 'times', 'point');
    [~, own] = lumik.internal.options(varargin, {}, struct('spacing', 1));
    point = lumik.internal.numbers(point, 'point');
    count = numel(point);
    if count ~= 2 && count ~= 3
        error('lumik:argument', 'point must be [y x] or [y x z]');
    end
    steps = lumik.internal.spacings(own.spacing, count);
    % Upright, as (z, y, x), so that of equally quick paths it takes the one that C does.
    order = [3:count, 1, 2];
    pairs = [{'upright', true, 'rank', count, 'times', times, 'point', point(order) - 1}, ...
             lumik.internal.listed('spacing', num2cell(steps([3, 1, 2])))];
    room = -1;
    needed = 4 * sum(size(times));
    while needed > room
        room = needed;
        [places, record] = lumik.internal.gateway('quickest_path', pairs{:}, ...
                                                  'path', {'double', [count, room]}, 'result', 2);
        needed = double(record(2));
    end
    path = zeros(needed, count);
    path(:, order) = places(:, 1:needed).' + 1;
end
