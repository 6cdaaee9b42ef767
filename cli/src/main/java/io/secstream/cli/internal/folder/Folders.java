package io.secstream.cli.internal.folder;

import io.secstream.cli.internal.terminal.UsageException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Checks on the folders that a command is to write, made before any work is spent. */
public final class Folders {
  private Folders() {}

  /** Refuses a folder that can be neither written nor made. It makes nothing. */
  public static void requireWritable(Path folder, String option) {
    Path existing = nearestExisting(folder);
    String problem;
    if (!Files.isDirectory(existing)) {
      problem = existing + " is not a folder";
    } else if (!Files.isWritable(existing) || !Files.isExecutable(existing)) {
      problem = "you may not write in " + existing;
    } else {
      return;
    }
    throw new UsageException(
        "cannot write to %s: %s; give %s another folder".formatted(folder, problem, option));
  }

  /** Makes the folder and its parents, if they are missing. */
  public static void create(Path folder, String option) {
    requireWritable(folder, option);
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw new UsageException(
          "cannot make %s: %s; give %s another folder".formatted(folder, reason(e), option));
    }
  }

  /** Whether the path is or would be the folder or in it, whatever links lead there. */
  public static boolean isWithin(Path path, Path folder) {
    return resolved(path).startsWith(resolved(folder));
  }

  /** False if either is missing or unreadable. */
  public static boolean isSameFile(Path first, Path second) {
    try {
      return Files.exists(first) && Files.isSameFile(first, second);
    } catch (IOException e) {
      return false;
    }
  }

  /** The cause in the system's words. Java's message is often just the path. */
  public static String reason(IOException problem) {
    if (problem instanceof AccessDeniedException) {
      return "Permission denied";
    }
    if (problem instanceof NoSuchFileException) {
      return "No such file or directory";
    }
    String words =
        problem instanceof FileSystemException refusal ? refusal.getReason() : problem.getMessage();
    return words == null ? problem.toString() : words;
  }

  private static Path resolved(Path path) {
    Path absolute = path.toAbsolutePath();
    Path existing = nearestExisting(absolute);
    try {
      return existing.toRealPath().resolve(existing.relativize(absolute)).normalize();
    } catch (IOException e) {
      return absolute.normalize();
    }
  }

  private static Path nearestExisting(Path path) {
    Path existing = path.toAbsolutePath();
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    return existing;
  }
}
