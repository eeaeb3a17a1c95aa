function out = apply(name, given)
%APPLY Run the filter NAME on a cell of a user's arguments.
    lumik.internal.need(numel(given), 'image');
    [pairs, dtype] = lumik.internal.step(name, given(2:end), {'device', 'threads'});
    % To a 3-D kernel, a matrix is a volume of one plane.
    out = lumik.internal.gateway(name, 'rank', 3, 'image', given{1}, 'out', dtype, pairs{:});
end
