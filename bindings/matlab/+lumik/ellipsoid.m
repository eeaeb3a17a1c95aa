function footprint = ellipsoid(radii)
%ELLIPSOID Make a footprint with a radius for each dimension.
%   FOOTPRINT = lumik.ellipsoid(RADII) is a logical array that is true within RADII, [y x] or
%   [y x z] in pixels, rim included.
%
%   Example:
%     % A ball of 0.5 um, in pixels of 0.1 um and planes 0.25 um apart.
%     footprint = lumik.ellipsoid(0.5 ./ [0.1 0.1 0.25]);
%
%   See also lumik.disk, lumik.ball.
    lumik.internal.need(nargin, 'radii');
    footprint = lumik.internal.gateway('ellipsoid', radii);
end
