function need(count, varargin)
%NEED Refuse a call that has only COUNT of the named arguments.
    if count < numel(varargin)
        error('lumik:argument', '%s is required', varargin{count + 1});
    end
end
