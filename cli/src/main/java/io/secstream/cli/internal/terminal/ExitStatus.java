package io.secstream.cli.internal.terminal;

/** What the command tells its caller. */
public final class ExitStatus {
  public static final int DONE = 0;
  public static final int FAILED = 1;

  /** A wrong call, a wrong app or an unreadable file. Nothing was published. */
  public static final int REFUSED = 2;

  public static final int ROWS_REJECTED = 3;

  private ExitStatus() {}
}
