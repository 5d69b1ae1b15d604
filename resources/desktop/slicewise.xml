<?xml version="1.0" encoding="UTF-8"?>
<!-- The file types that the shared database lacks. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-matlab-data">
    <comment>MATLAB data</comment>
    <magic><match type="string" offset="0" value="MATLAB "/></magic>
    <glob pattern="*.mat"/>
  </mime-type>
  <mime-type type="application/x-numpy-data">
    <comment>NumPy array</comment>
    <magic><match type="string" offset="0" value="\x93NUMPY"/></magic>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="image/x-nifti">
    <comment>NIfTI image</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="image/x-mrc">
    <comment>MRC image stack</comment>
    <magic><match type="string" offset="208" value="MAP "/></magic>
    <glob pattern="*.mrc"/>
    <glob pattern="*.mrcs"/>
  </mime-type>
  <mime-type type="image/x-zeiss-czi">
    <comment>Zeiss CZI image</comment>
    <magic><match type="string" offset="0" value="ZISRAWFILE"/></magic>
    <glob pattern="*.czi"/>
  </mime-type>
  <mime-type type="image/x-nikon-nd2">
    <comment>Nikon ND2 image</comment>
    <glob pattern="*.nd2"/>
  </mime-type>
  <mime-type type="image/x-leica-lif">
    <comment>Leica LIF image</comment>
    <glob pattern="*.lif"/>
  </mime-type>
</mime-info>
