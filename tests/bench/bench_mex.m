% Times the loop of docs/matlab.md beside the same loop in Octave with the package "image". That is
% a peer for speed only: its imresize gives other numbers than MATLAB's.
%
%     octave-cli --path build/test/octave tests/bench/bench_mex.m

crash_dumps_octave_core(false); % Or a kill would leave the whole stack in a file here.
pkg load image;
stack = rand(100, 100, 1000);

tic;
h = slicewise_mex('create', '--size 1024x1024 --edges magnitude --reduce sum');
for k = 1:1000, slicewise_mex('push', h, stack(:, :, k)); end
total = slicewise_mex('gather', h);
s = slicewise_mex('stats', h);
slicewise_mex('destroy', h);
printf('slicewise on the %s back end: %.3g s\n', s.backend, toc);

tic;
total = 0;
for k = 1:1000
    padded = imresize(stack(:, :, k), [1024 1024], 'bicubic')([1, 1:end, end], [1, 1:end, end]);
    gx = conv2([1 2 1], [1 0 -1], padded, 'valid');
    gy = conv2([1 0 -1], [1 2 1], padded, 'valid');
    total += sqrt(gx.^2 + gy.^2);
end
printf('imresize and conv2: %.3g s\n', toc);
