function text = version()
%VERSION The version of the lumik library, as text.
%
%   Example:
%     text = lumik.version();
    text = lumik.internal.gateway('version');
end
