function pairs = listed(name, values)
%LISTED Pairs for the gateway: NAME with each of a cell of VALUES, or with a lone array.
    if ~iscell(values)
        values = {values};
    end
    pairs = cell(1, 2 * numel(values));
    pairs(1:2:end) = {name};
    pairs(2:2:end) = values;
end
