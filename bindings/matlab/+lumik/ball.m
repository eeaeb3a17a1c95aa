function footprint = ball(radius)
%BALL Make a round footprint for volumes.
%   FOOTPRINT = lumik.ball(RADIUS) is a 3-D logical array that is true within RADIUS pixels of its
%   centre, rim included.
%
%   Example:
%     clean = lumik.median(rand(32, 40, 10), lumik.ball(1));
%
%   See also lumik.disk, lumik.ellipsoid.
    lumik.internal.need(nargin, 'radius');
    footprint = lumik.internal.gateway('ball', radius, 3);
end
