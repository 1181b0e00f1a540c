/* onnxruntime and Qt look for graphics cards through this library. This one says that there are none.
 *
 * Wine 8's own loads wined3d, which registers a window class while it holds the loader's lock. If Qt is starting its
 * first thread just then, that one is setting up Wine's built-in classes and needs the lock, so both wait for ever. */
#include <windows.h>

__declspec(dllexport) HRESULT WINAPI CreateDXGIFactory2(UINT flags, const IID *kind, void **factory) {
    *factory = NULL;
    return DXGI_ERROR_UNSUPPORTED;
}
