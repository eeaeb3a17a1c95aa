function out = chain(image, steps, varargin)
%CHAIN Apply several filters as one call.
%   OUT = lumik.chain(IMAGE, STEPS, NAME, VALUE, ...) gives the result of calling 1 to 16 filters
%   one by one. On the device 'cuda', the image goes to the GPU once and comes back once.
%
%   STEPS is a cell of steps. A step is a cell of a filter, as its name or handle, and its
%   arguments but the image. Its 'dtype' is the class of its result, which later steps keep.
%   Between steps, logical counts as uint8.
%
%   The options 'dtype', 'device' and 'threads' are those of lumik.correlate.
%
%   Example:
%     steps = {{'median', true(3)}, {'white_tophat', lumik.disk(7)}, ...
%              {'gaussian', 1.5, 'dtype', 'single'}};
%     spots = lumik.chain(uint16(1000 * rand(64, 80, 3)), steps, 'device', 'auto');
%
%   See also lumik.correlate, lumik.erode, lumik.last_device.
    lumik.internal.need(nargin, 'image', 'steps');
    [options, own] = lumik.internal.options(varargin, {'device', 'threads'}, struct('dtype', []));
    if ~iscell(steps) || ~all(cellfun(@(step) iscell(step) && ~isempty(step), steps(:)))
        error('lumik:type', 'steps must be a cell of steps, each {filter, argument, ...}');
    end
    latest = [];
    for i = 1:numel(steps)
        name = name_of(steps{i}{1});
        [pairs, dtype] = lumik.internal.step(name, reshape(steps{i}(2:end), 1, []), {});
        steps{i} = [{name, dtype}, pairs];
        if ~isempty(dtype)
            latest = dtype;
        end
    end
    if isempty(own.dtype)
        own.dtype = latest;
    end
    out = lumik.internal.gateway('chain', 'rank', 3, 'image', image, 'steps', steps, ...
                                 'out', own.dtype, options{:});
end

function name = name_of(filter)
    name = lumik.internal.plain(filter);
    if isa(filter, 'function_handle')
        name = char(regexp(func2str(filter), '(?<=^lumik\.)\w+$', 'match', 'once'));
    end
    if ~ischar(name) || ~isrow(name) || isempty(name)
        error('lumik:type', 'a step must start with the name or handle of one of lumik''s filters');
    end
    name = lower(name);
end
