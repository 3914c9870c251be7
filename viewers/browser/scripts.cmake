# In the order in which they are joined: a file comes after those whose constants and classes it needs as it loads.
set(scripts main.js)
