package dev.baton.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** Asks on the terminal before a change that cannot be undone. */
public final class Prompt {
    private Prompt() {}

    /** @param what the expected answer, as the question names it */
    public static boolean confirms(PrintWriter err, String what, String expected) throws IOException {
        err.print("Type " + what + " to go on: ");
        err.flush();
        String answer = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        return answer != null && answer.strip().equalsIgnoreCase(expected);
    }
}
