package dev.baton.cli;

import java.io.PrintWriter;
import java.io.StringWriter;

/** One command, run in this process. */
record Call(int status, String out, String err) {
    static Call of(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
        return new Call(status, out.toString(), err.toString());
    }

    /** The output with each run of blanks as one. */
    String words() {
        return out.replaceAll(" +", " ");
    }
}
