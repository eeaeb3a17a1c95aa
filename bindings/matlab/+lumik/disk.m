function footprint = disk(radius)
%DISK Make a round footprint.
%   FOOTPRINT = lumik.disk(RADIUS) is a logical matrix that is true within RADIUS pixels of its
%   centre, rim included.
%
%   Example:
%     grown = lumik.dilate(rand(64, 80), lumik.disk(2.5));
%
%   See also lumik.ball, lumik.ellipsoid.
    lumik.internal.need(nargin, 'radius');
    footprint = lumik.internal.gateway('ball', radius, 2);
end
