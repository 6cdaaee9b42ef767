package io.secstream.cli.internal.app;

import static java.util.Objects.requireNonNull;

import io.secstream.api.SecApp;
import io.secstream.api.SecTopology;
import io.secstream.api.internal.Reflection;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarFile;

/** A user's jar. What is wrong with it is a {@link UsageException}. */
record AppJar(Path file) {
  AppJar {
    if (!Files.isRegularFile(file)) {
      throw new UsageException("there is no file " + file + "; check the path");
    }
    try {
      new JarFile(file.toFile()).close();
    } catch (IOException e) {
      throw new UsageException(
          file + " cannot be read as a jar (" + Folders.reason(e) + "); build or copy it again");
    }
  }

  SecTopology topologyOf(String className) {
    // Left open: the topology's classes are in use until the command ends.
    ClassLoader classes = new URLClassLoader(new URL[] {url()}, AppJar.class.getClassLoader());
    try {
      Class<?> type = Class.forName(className, false, classes);
      if (!SecApp.class.isAssignableFrom(type)) {
        throw new IllegalArgumentException("it must implement " + SecApp.class.getName());
      }
      return requireNonNull(
          Reflection.instantiate(type.asSubclass(SecApp.class)).topology(), "topology() gave null");
    } catch (ClassNotFoundException e) {
      throw new UsageException(
          file + " has no class " + className + "; give its full name, with the package");
    } catch (IllegalArgumentException e) {
      throw new UsageException(className + ": " + e.getMessage());
    } catch (NoClassDefFoundError e) {
      throw lacking(e);
    } catch (RuntimeException | Error e) {
      Throwable cause = e instanceof ExceptionInInitializerError ? e.getCause() : e;
      throw new UsageException(className + " cannot give its topology: " + cause);
    }
  }

  UsageException lacking(NoClassDefFoundError missing) {
    return new UsageException(
        "%s lacks the class %s; pack all that the app needs into the jar"
            .formatted(file, String.valueOf(missing.getMessage()).replace('/', '.')));
  }

  URL url() {
    try {
      return file.toAbsolutePath().toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
