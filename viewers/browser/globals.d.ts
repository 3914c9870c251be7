/** The text of style.css, which the build puts before the scripts. */
declare const STYLE: string;
