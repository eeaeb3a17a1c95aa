function value = plain(value)
%PLAIN Turn MATLAB's strings into characters, and leave all else.
    if isa(value, 'string')
        value = convertStringsToChars(value);
    end
end
