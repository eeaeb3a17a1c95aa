function [pairs, dtype] = step(name, given, more_options)
%STEP Pairs for the gateway from a filter's arguments after the image, and the class asked for.
    option_names = [{'border', 'constant'}, more_options];
    switch name
        case {'correlate', 'convolve'}
            names = {'kernel'};
        case 'gaussian'
            names = {'sigma'};
        case {'mean', 'median'}
            names = {'footprint'};
        case 'percentile'
            names = {'footprint', 'percent'};
        case {'erode', 'dilate', 'opening', 'closing', 'white_tophat', 'black_tophat', ...
              'morphological_gradient'}
            names = {'footprint'};
            option_names{end + 1} = 'structure';
        otherwise
            error('lumik:argument', '''%s'' is none of lumik''s filters', name);
    end
    lumik.internal.need(numel(given), names{:});
    count = numel(names);
    [options, own] = lumik.internal.options(given(count + 1:end), option_names, ...
                                            struct('dtype', []));
    pairs = [reshape([names; given(1:count)], 1, []), options];
    dtype = own.dtype;
end
