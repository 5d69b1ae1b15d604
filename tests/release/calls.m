% Makes the MEX calls that the docs of release 0.1 show, and prints their results as JSON.
1;

function call = described(name, x)
    call = struct('name', name, 'class', class(x), 'size', size(x), 'values', double(x(:)));
end

stack = reshape(mod((0:719) .^ 2, 251), 10, 12, 6);
calls = {};

h = slicewise_mex('create', '--size 64x48 --edges magnitude --reduce sum --backend cpu');
for k = 1:6, slicewise_mex('push', h, stack(:, :, k)); end
calls{end + 1} = described('gather', slicewise_mex('gather', h));
s = slicewise_mex('stats', h);
calls{end + 1} = described('stats', [s.slices, s.frees, s.bytes_uploaded, s.bytes_downloaded]);
slicewise_mex('reset', h);
slicewise_mex('push', h, stack(:, :, 1:2));
calls{end + 1} = described('gather after reset', slicewise_mex('gather', h));
slicewise_mex('destroy', h);

p = Slicewise('--scale 2 --backend cpu');
for kind = {'uint8', 'int16', 'single', 'double'}
    calls{end + 1} = described(['run ' kind{1}], p.run(cast(stack, kind{1})));
end
calls{end + 1} = described('run logical', p.run(stack > 100));

p = Slicewise('--edges thin --backend cpu');
calls{end + 1} = described('run thin', p.run(uint8(stack)));
p = Slicewise('--pyramid 3 --backend cpu');
levels = p.run(stack);
calls{end + 1} = described('run pyramid', levels{3});

disp(jsonencode(calls));
