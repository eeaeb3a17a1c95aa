function result = demodulation(operation, frames, outputs, pairs)
%DEMODULATION Run one cycle, and gather its images and averages in a struct.
    if iscell(frames) && numel(frames) > 1
        first = frames{1};
    elseif ~iscell(frames) && ndims(frames) == 3
        first = frames;
    else
        error('lumik:argument', ...
              'frames must be rows x columns x N, or a cell of N images, with N from 3 up');
    end
    shape = [size(first, 1), size(first, 2)];
    images = cell(size(outputs));
    images(:) = {{'single', shape}};
    images(strcmp(outputs, 'valid')) = {{'logical', shape}};
    pairs = [pairs, lumik.internal.listed('frames', frames), lumik.internal.listed('out', images)];
    [record, images{:}] = lumik.internal.gateway(operation, 'averages', 14, pairs{:});

    % The fields of lumik_averages.
    names = {'mean', 'amplitude', 'phase', 'modulation', 'real', 'imaginary', 'g', 's', ...
             'distance', 'lifetime', 'modulation_lifetime', 'valid', 'saturated', 'weak'};
    values = [typecast(record(2:12), 'double'), double(record(13:15))];
    averages = cell2struct(num2cell(values), names, 2);
    result = cell2struct([images, {averages}], [outputs, {'averages'}], 2);
end
