function pairs = axes_pairs(count)
%AXES_PAIRS Pairs for the gateway that make problems of COUNT leading dimensions, or [] for all.
%   The images must follow them.
    if isempty(count)
        pairs = {};
    elseif isnumeric(count) && (isequal(count, 2) || isequal(count, 3))
        pairs = {'axes', count, 'rank', count};
    else
        error('lumik:argument', 'axes must be 2 or 3');
    end
end
