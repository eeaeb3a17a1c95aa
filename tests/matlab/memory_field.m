function bytes = memory_field(name)
%MEMORY_FIELD One of the sizes that Linux gives of this process.
    found = regexp(fileread('/proc/self/status'), [name, ':\s*(\d+)'], 'tokens', 'once');
    bytes = 1024 * str2double(found{1});
end
