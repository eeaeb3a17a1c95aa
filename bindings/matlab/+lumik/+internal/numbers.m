function values = numbers(values, name)
%NUMBERS Doubles of a small argument that the package itself computes with.
    if ~(isnumeric(values) || islogical(values))
        error('lumik:type', '%s is %s, but must be numbers', name, class(values));
    elseif ~isreal(values)
        error('lumik:type', '%s is complex, but must be real', name);
    end
    values = full(double(values));
end
