function steps = spacings(spacing, count)
%SPACINGS The spacings along y, x and z, from one number or one for each of COUNT dimensions.
    steps = lumik.internal.numbers(spacing, 'spacing');
    if isscalar(steps)
        steps = [steps, steps, steps];
    elseif ~isequal(numel(steps), count)
        error('lumik:argument', ...
              'spacing must be one number, or one for each of the problem''s 2 or 3 dimensions');
    elseif count == 2
        steps(3) = 1;
    end
end
