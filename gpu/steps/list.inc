// Every kind of step, in the order of menus and of the manual. STEP(crop) stands for the function
// cropStep() in the folder crop, which returns the step's description.
STEP(crop)
STEP(flip)
STEP(gray)
STEP(resize)
STEP(smooth)
STEP(stencil)
STEP(edges)
STEP(reduce)
STEP(pyramid)
STEP(convert)
