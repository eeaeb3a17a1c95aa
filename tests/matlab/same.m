function same(found, expected, tolerance)
%SAME Assert equal class and size, and values within TOLERANCE, which is 0 by default.
    if nargin < 3
        tolerance = 0;
    end
    assert(strcmp(class(found), class(expected)), 'the class is %s, not %s', class(found), ...
           class(expected));
    assert(isequal(size(found), size(expected)), 'the size is %s, not %s', mat2str(size(found)), ...
           mat2str(size(expected)));
    found = double(found(:));
    expected = double(expected(:));
    near = found == expected | abs(found - expected) <= tolerance | isnan(found) & isnan(expected);
    at = find(~near, 1);
    assert(isempty(at), 'element %d is %.9g, not %.9g', at, found(at), expected(at));
end
