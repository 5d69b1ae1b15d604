# cmake -DROOT=... -DHEADERS=a.h;b.h -DOUTPUT=... -P EmbedHeaders.cmake
# Writes the definition of deviceHeaders(), so that NVRTC finds them where the sources are not.
set(entries "")
foreach(header IN LISTS HEADERS)
    file(READ ${ROOT}/${header} text)
    string(APPEND entries "        {\"${header}\", R\"header(${text})header\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"gpu/cuda/device_headers.h\"

std::span<const slicewise::cuda::DeviceHeader> slicewise::cuda::deviceHeaders()
{
    static constexpr DeviceHeader headers[] = {
${entries}    };
    return headers;
}
")
