function [stack, taps] = neighbours(image, window, direction, border, constant)
%NEIGHBOURS IMAGE(p + DIRECTION * (q - centre)) along dimension 6, for each q where WINDOW is not 0.
    taps = find(window(:));
    sides = [size(window, 1), size(window, 2), size(window, 3)];
    stack = cell(size(taps));
    for i = 1:numel(taps)
        [y, x, z] = ind2sub(sides, taps(i));
        offset = [y, x, z] - floor(sides / 2) - 1;
        stack{i} = reference.shifted(image, direction * offset, border, constant);
    end
    stack = cat(6, stack{:});
end
