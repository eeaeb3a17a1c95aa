function choice = last_device()
%LAST_DEVICE Say where the latest operation ran, and why.
%   CHOICE = lumik.last_device() is a struct. Its device is 'cpu' or 'cuda', or empty before the
%   first operation. For the device 'auto', its reason gives the times that were expected.
%
%   Example:
%     smooth = lumik.gaussian(rand(64, 80), 2, 'device', 'auto');
%     choice = lumik.last_device();
%
%   See also lumik.devices.
    choice = lumik.internal.gateway('last_device');
end
