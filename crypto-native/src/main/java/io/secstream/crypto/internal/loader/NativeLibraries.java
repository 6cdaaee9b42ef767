package io.secstream.crypto.internal.loader;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loads shared libraries from the class path, each once. */
public final class NativeLibraries {
  /** Also keeps the libraries reachable: JNA unloads those that are not. */
  private static final Map<String, NativeLibrary> BY_RESOURCE = new ConcurrentHashMap<>();

  private NativeLibraries() {}

  /** Binds a class's native methods to the library. */
  public static void bind(Class<?> nativeMethods, String resource) {
    Native.register(nativeMethods, of(resource));
  }

  static NativeLibrary of(String resource) {
    return BY_RESOURCE.computeIfAbsent(resource, NativeLibraries::load);
  }

  private static NativeLibrary load(String resource) {
    String fileName = resource.substring(resource.lastIndexOf('/') + 1);
    URL url = NativeLibraries.class.getResource(resource);
    if (url == null) {
      throw new UnsatisfiedLinkError(fileName + " was not built for " + Platform.RESOURCE_PREFIX);
    }
    try {
      File file = Native.extractFromResourcePath(resource, NativeLibraries.class.getClassLoader());
      try {
        return NativeLibrary.getInstance(file.getAbsolutePath());
      } finally {
        if (!url.getProtocol().equals("file")) {
          Files.deleteIfExists(file.toPath());
        }
      }
    } catch (IOException e) {
      throw new LinkageError("cannot unpack " + fileName + ": " + e.getMessage(), e);
    }
  }
}
