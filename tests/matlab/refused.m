function refused(action, kind, words)
%REFUSED Assert that ACTION raises lumik:KIND, with WORDS in its message.
    try
        action();
    catch fault
        assert(strcmp(fault.identifier, ['lumik:', kind]) && any(strfind(fault.message, words)), ...
               '%s raised %s: %s', func2str(action), fault.identifier, fault.message);
        return
    end
    error('%s raised nothing', func2str(action));
end
