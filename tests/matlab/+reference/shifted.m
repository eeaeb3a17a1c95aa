function out = shifted(image, offset, border, constant)
%SHIFTED OUT(p) = IMAGE(p + OFFSET), in doubles. What is ignored is NaN.
    out = double(image);
    if strcmp(border, 'ignore')
        constant = NaN;
    end
    for dimension = find(offset)
        n = size(out, dimension);
        at = (0:n - 1) + offset(dimension);
        outside = at < 0 | at >= n;
        switch border
            case 'wrap'
                at = mod(at, n);
            case 'reflect'
                at = min(mod(at, 2 * n), 2 * n - 1 - mod(at, 2 * n));
            case 'mirror'
                at = min(mod(at, 2 * n - 2), mod(-at, 2 * n - 2));
        end
        index = repmat({':'}, 1, 5);
        index{dimension} = min(max(at, 0), n - 1) + 1;
        out = out(index{:});
        if any(strcmp(border, {'constant', 'ignore'}))
            index{dimension} = outside;
            out(index{:}) = constant;
        end
    end
end
