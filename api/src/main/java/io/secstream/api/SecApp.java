package io.secstream.api;

/**
 * An app written in Java. Give it a constructor without parameters, and name it to the {@code
 * secstream} command as {@code my.jar:com.example.MyApp}.
 */
public interface SecApp {
  /** Builds the app. This runs only on the owner's machine, so it may read secrets. */
  SecTopology topology();
}
