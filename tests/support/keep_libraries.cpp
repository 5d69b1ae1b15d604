// Linked into sanitized programs. What a graphics driver holds would look leaked once it has been
// unloaded, and its frames would have no names.

extern "C" int dlclose(void* /*library*/)
{
    return 0;
}
